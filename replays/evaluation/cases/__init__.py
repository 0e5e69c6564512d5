"""Written decisions judged as experts would judge them: cases, answers, blind review and results."""
