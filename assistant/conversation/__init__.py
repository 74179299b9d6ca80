"""Runs jobs; records, undoes, resumes and replays."""

from assistant.conversation.engine import Setup
from assistant.conversation.live import Conversation

__all__ = ["Conversation", "Setup"]
