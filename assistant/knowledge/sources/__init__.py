"""Files and endpoints, behind the Store interface."""
