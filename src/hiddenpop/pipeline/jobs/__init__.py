"""The jobs that a study needs, by topic. Nothing here reads data or imports a method."""
