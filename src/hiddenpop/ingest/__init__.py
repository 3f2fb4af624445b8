"""Survey files turned into typed tables, recruitment trees and findings."""
