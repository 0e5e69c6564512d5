"""A contest: its rules, its log of submissions, its scores and its boards."""
