"""The content types of news discourse profiling (Choubey et al. 2020)."""

CONTENT_TYPES = {
    "main_event": "the event that the article is about",
    "consequence": "an event that the main event directly brought about",
    "previous_event": "a recent event that led to the main event",
    "current_context": "the circumstances in which the main event happened",
    "historical_event": "an event months or years before the main event",
    "anecdotal_event": "a personal or illustrative story that is hard to verify",
    "evaluation": "an opinion or reaction, from the writer or a source",
    "expectation": "what may or will happen next",
    "not_applicable": "text outside the story, such as a caption or a credit",
}
