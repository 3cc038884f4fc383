"""From an ended span to Playhead's acknowledgement. Only `configure` imports this package."""
