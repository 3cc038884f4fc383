"""What can be searched for, and how it is recognised. A change to the terms needs a new `bloom.VERSION`."""
