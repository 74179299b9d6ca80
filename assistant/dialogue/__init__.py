"""The state machine. It does no input or output."""
