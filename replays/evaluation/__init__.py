"""Many runs: playing them, and comparing and judging their players."""
