"""What is worth asking after a verdict."""

from assistant.model.acts import Act, Verb
from assistant.model.analyses import FollowUps
from assistant.model.findings import Verdict
from assistant.model.study import Study


def follow_ups(study: Study) -> FollowUps:
    if study.verdict is Verdict.SUPPORTED:
        return FollowUps((Act(Verb.CHECKS), Act(Verb.METHODS)))
    return FollowUps()
