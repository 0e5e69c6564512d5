"""Audit a contest's submission log: can its boards be trusted?"""
