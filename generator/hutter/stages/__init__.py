"""What each stage of judging does. A stage returns its record, or raises for a fault of the host."""
