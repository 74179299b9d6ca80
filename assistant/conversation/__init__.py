"""Runs jobs; records, undoes, resumes and replays."""
