"""The zip that scripts/windows makes, run under Wine and held against the Linux program."""
