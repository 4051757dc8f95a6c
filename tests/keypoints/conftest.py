import pytest

from reprolib.errors import UnavailableError
from reprolib.pretrained import model_path
from reprolib.text.encoders import SentenceEncoder


@pytest.fixture(scope="session")
def downloaded():
    """An encoder whose model is already on this machine. Tests download nothing."""

    def encoder(name):
        from huggingface_hub import constants

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(constants, "HF_HUB_OFFLINE", True)
            try:
                model_path(name)
            except UnavailableError:
                pytest.skip(f"{name} has not been downloaded; reproducing 06 and 07 fetches it")
        return SentenceEncoder(name)

    return encoder


@pytest.fixture(scope="session")
def tiny():
    from reprolib.corpora.kpa import kpa
    from reprolib.keypoints.matching.stand_in import tiny_model

    arguments, key_points, _ = kpa("train", sample=True)
    return tiny_model([*arguments["argument"], *arguments["topic"], *key_points["key_point"]])
