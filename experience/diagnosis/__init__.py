"""Why a lesson was or was not recalled, layer by layer. The first layer that fails is the cause.

Reasons name lessons by id alone, because the agent may read them and some of those lessons are not approved.
"""

from experience.diagnosis.layers import Diagnosis, Layer, diagnose

__all__ = ["Diagnosis", "Layer", "diagnose"]
