"""Runs jobs; records, undoes, resumes and replays."""

from assistant.conversation.live import Conversation
from assistant.conversation.open_sources import Setup

__all__ = ["Conversation", "Setup"]
