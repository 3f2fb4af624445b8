"""The chapters. Each turns published tables into blocks, and says how its tables are made safe."""
