"""The claims that regulations, reactions and bindings make. docs/claims.md gives the rules."""

from collections.abc import Iterator
from itertools import product

from eti_core.claims.aspects import (
    ACTIVITY,
    UNSAID,
    Aspect,
    aspect_of_process,
    aspect_of_word,
    noun_of_aspect,
    sites_of,
)
from eti_core.claims.bindings import partners
from eti_core.claims.claim import ASSOCIATED, BINDS, CAUSES, METABOLISES, REGULATES, TREATS, Claim, Named
from eti_core.claims.evidence import Evidence
from eti_core.claims.naming import MOLECULES, Naming
from eti_core.events.lexicon import ASPECTS, says
from eti_core.events.relations.effects import Effect
from eti_core.events.relations.ends import End
from eti_core.events.relations.event_graph import Event
from eti_core.events.relations.polarity import CATABOLISM, DESTRUCTIVE, is_catalysis, is_survival, reaction_of
from eti_core.events.relations.tokens import Tokens
from eti_core.events.relations.treatments import is_treatment
from eti_core.events.relations.wording import Wording

# More of these is more of the disease that is their Theme.
_SPREADING = {"Development", "Growth", "Cell_proliferation", "Localization", "Metastasis"}


def event_claims(evidence: Evidence) -> list[Claim]:
    """In the order of the events. An event gives a claim once, and each has that event's confidence."""
    if not (len(evidence.events) and len(evidence.mention_rows)):
        return []
    graph, wording = evidence.graph, evidence.graph.wording
    events = [event for event in graph.events if event.type == "Binding" or "Cause" in event.roles]
    sentences = {(event.pmid, event.sentence_id) for event in events}
    mentions = [mention for mention in evidence.mentions if (mention.pmid, mention.sentence_id) in sentences]
    naming, claims = Naming(mentions, wording.tokens), list[Claim]()
    for event in filter(naming.may_relate, events):
        if event.type == "Binding":
            claims += _bindings(event, wording, naming)
        else:
            for effect in graph.effects(event):
                claims += _claims(_by_what_is_removed(effect), wording.tokens, naming)
    return [claim for claim in dict.fromkeys(claims) if claim.subject.key != claim.object.key]


def _bindings(event: Event, wording: Wording, naming: Naming) -> Iterator[Claim]:
    for one, other in partners(event, wording):
        for subject, object in product(naming.entities(one), naming.entities(other)):
            types = {subject.type, object.type}
            # The `interaction` of two drugs is seldom a binding.
            if types <= {*MOLECULES} and ("Gene" in types or not says(event.text, "interacting")):
                yield _claim(Effect.of(event, one, other), subject, BINDS, 0, object, direct=True)
            elif "Disease" in types and says(event.text, "associating"):
                yield _claim(Effect.of(event, one, other), subject, ASSOCIATED, 0, object)


def _by_what_is_removed(effect: Effect) -> Effect:
    """`Degradation of BRD4 reduced MYC` says that BRD4 raises it."""
    if not (end := effect.subject) or not isinstance(process := end.node, Event):
        return effect
    themes = process.fillers("Theme")
    if (
        len(themes) != 1
        or process.type not in CATABOLISM
        or not ASPECTS["removal"].fullmatch(process.text.lower())
    ):
        return effect
    removed = end._replace(node=themes[0], path=end.path._replace(sign=-end.path.sign))
    return Effect.of(effect.event, removed, effect.object)


def _claims(given: Effect, tokens: Tokens, naming: Naming) -> Iterator[Claim]:
    if not given.subject or not (subjects := _subjects(given.subject, naming)):
        return
    for subject, (object, aspect) in product(subjects, _objects(given.object, tokens, naming)):
        ends = naming.as_named(given.subject, subject), naming.as_named(given.object, object)
        effect = Effect.of(given.event, *ends)
        if object.type == "Disease":
            if not _is_adjective_of(object, effect.event, tokens):
                yield from _of_disease(effect, subject, aspect.sign, naming.specific(object), naming)
        elif object.type == "Process":
            yield _claim(effect, subject, REGULATES, effect.sign * aspect.sign, object)
        else:
            yield from _of_molecule(effect, subject, aspect, object, tokens)


def _subjects(end: End, naming: Naming) -> list[Named]:
    """`Notch signaling` acts as Notch does. `YAP phosphorylation` may do the opposite of YAP."""
    node = end.node
    if not isinstance(node, Event):
        return [mention for mention in naming.entities(end) if not naming.is_bare(mention)]
    if node.type == "Pathway" and (members := node.fillers("Participant", "Theme")):
        return [mention for member in members for mention in naming.entities(end._replace(node=member))]
    return naming.processes(node)


def _objects(end: End, tokens: Tokens, naming: Naming) -> list[tuple[Named, Aspect]]:
    named, event = naming.entities(end), end.path.events[-1]
    if end.process is None:
        return [
            (mention, _worded(mention, event, tokens) if mention.type in MOLECULES else UNSAID)
            for mention in named
            if not naming.is_bare(mention)
        ]
    if molecules := [mention for mention in named if mention.type in MOLECULES]:
        aspect = aspect_of_process(end.process, event)
        if aspect or end.process == "Metabolism":
            return [(mention, aspect or UNSAID) for mention in molecules]
    # The path's sign is that of death, where the text speaks of survival.
    found = [(mention, Aspect(None, -1 if is_survival(event) else 1)) for mention in naming.processes(event)]
    if end.process in DESTRUCTIVE:
        sign = 0 if is_survival(event) else -1  # The survival of a cancer is that of its patients.
    else:
        sign = int(end.process in _SPREADING or says(event.text, "course"))
    # `Synaptic dysfunction` is a disease, and not the breakdown of one.
    diseases = (m for m in named if m.type == "Disease" and not m.first <= event.first < m.end)
    return found + [(mention, Aspect(None, sign)) for mention in diseases if sign]


def _worded(molecule: Named, regulation: Event, tokens: Tokens) -> Aspect:
    """`IL-6 levels` or `activates`, where no event stands for a process."""
    noun = noun_of_aspect(molecule, tokens)
    if noun >= 0 and not regulation.first <= noun < regulation.end:
        return aspect_of_word(tokens.word(noun)) or UNSAID
    # The sign of the regulation's own word is counted already.
    return Aspect((aspect_of_word(regulation.text.lower()) or UNSAID).name)


def _of_molecule(
    effect: Effect, subject: Named, aspect: Aspect, object: Named, tokens: Tokens
) -> Iterator[Claim]:
    event, process = effect.event, effect.object.path.events[-1]
    is_itself = effect.subject is not None and effect.subject.path.sign > 0 and subject.type in MOLECULES
    is_enzyme = is_itself and subject.type == "Gene" and _is_reaction(event, process, aspect)
    is_converted = effect.object.process == "Metabolism" or says(process.text, "converting")
    if object.type == "Chemical" and is_enzyme and (is_converted or aspect.is_modification):
        yield _claim(effect, subject, METABOLISES, 0, object, direct=True)
    elif aspect.name or not is_converted:
        is_ligand = subject.type == "Chemical" and says(event.text, "ligand") and aspect == ACTIVITY
        is_said = tokens.word(tokens.step(event.first, -1)) in ("direct", "directly")
        direct = is_enzyme or (is_itself and (is_ligand or is_said))
        for site in (sites_of(process, object, tokens) if aspect.is_modification else []) or [None]:
            yield _claim(
                effect, subject, REGULATES, effect.sign * aspect.sign, object, aspect.name, site, direct
            )


def _is_reaction(event: Event, process: Event, aspect: Aspect) -> bool:
    """Whether the Cause does it itself. A model may put a regulation and a modification on one word."""
    if is_catalysis(event) or reaction_of(event) or says(event.text, "catalysing"):
        return True
    return (
        event.first == process.first and aspect.is_modification and bool(aspect_of_word(event.text.lower()))
    )


def _is_adjective_of(disease: Named, regulation: Event, tokens: Tokens) -> bool:
    """A `neurotoxic effect` is no effect on neurotoxicity."""
    last = disease.end - 1
    is_against = any(tokens.word(tokens.step(last, back)).startswith("anti") for back in (0, -1, -2))
    return disease.end == regulation.first and tokens.tag(last) == "JJ" and not is_against


def _of_disease(effect: Effect, subject: Named, way: int, disease: Named, naming: Naming) -> Iterator[Claim]:
    assert effect.subject
    source, onset = effect.subject.path, effect.object.path.sign * way
    if says(effect.event.text, "improving"):
        onset = -abs(onset)  # The entity may have another type than its mention, and so be no harm.
    sign = source.sign * onset
    is_caused = onset > 0 and says(effect.event.text, "causing")
    if subject.type == "Gene" and (variants := naming.variants(effect.subject.node)):
        subject = variants[0]
    if subject.type == "Variant":
        predicate, sign = CAUSES if is_caused else ASSOCIATED, onset
    elif source.sign <= 0:
        predicate = ASSOCIATED  # That a lack of it does harm does not make it a treatment.
    elif sign > 0:
        predicate = CAUSES if is_caused or subject.type == "Chemical" else ASSOCIATED
    elif subject.type == "Chemical" and not sign:
        return  # `The effect of A on migraine` does not say which.
    else:
        is_given = subject.type == "Chemical" or any(map(is_treatment, source.events))
        predicate = TREATS if sign and is_given else ASSOCIATED
    yield _claim(effect, subject, predicate, sign, disease)


def _claim(
    effect: Effect,
    subject: Named,
    predicate: str,
    sign: int,
    object: Named,
    aspect: str | None = None,
    site: str | None = None,
    direct: bool = False,
) -> Claim:
    event, flags = effect.event, (effect.negated, effect.speculated)
    return Claim(
        subject, predicate, sign, object, event.confidence, aspect, site, direct, *flags, event_id=event.id
    )
