"""From the names in an act to the attributes that they stand for."""

from assistant.model.survey import Attribute, Entity, Survey


def entity_named(survey: Survey, name: str) -> Entity | None:
    """A name recorded under another unit or release may since have become an alias."""
    if name in survey.entity:
        return survey.entity[name]
    exact = (each for each in survey.entities if name in each.aliases)
    in_any_case = (each for each in survey.entities if name.lower() in map(str.lower, each.aliases))
    return next(exact, None) or next(in_any_case, None)


def candidates(survey: Survey, name: str) -> tuple[Attribute, ...]:
    entity = entity_named(survey, name)
    return tuple(survey.attribute[each] for each in entity.attributes) if entity else ()


def useful_attributes(survey: Survey, name: str) -> tuple[str, ...]:
    return tuple(each.name for each in candidates(survey, name) if each.set_aside is None)


def attributes_meant(survey: Survey, name: str) -> tuple[str, ...]:
    """What a statement is about: an attribute's own name means just that attribute.

    Any other means its useful attributes or, failing that, those set aside: they stay valid.
    """
    if name in survey.attribute and survey.attribute[name].set_aside is None:
        return (name,)
    return useful_attributes(survey, name) or tuple(each.name for each in candidates(survey, name))
