"""A day of invented customers talking to the example agent, played out on a simulated clock."""
