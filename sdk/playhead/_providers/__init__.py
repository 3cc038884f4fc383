"""Read model providers' HTTP exchanges. Pure, so that the SDK and the gateway record a call alike."""

from playhead._providers.exchange import exchange_attributes
from playhead._providers.paths import Api, api_of

__all__ = ["Api", "api_of", "exchange_attributes"]
