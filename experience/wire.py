"""The converter between the domain and JSON that people and programs see."""

from datetime import datetime

import cattrs

from experience import clock

converter = cattrs.Converter(unstruct_collection_overrides={tuple: list, set: sorted, frozenset: sorted})
converter.register_unstructure_hook(datetime, clock.stamp)
