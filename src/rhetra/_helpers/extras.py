"""Features whose libraries are not in the base install."""

from importlib.util import find_spec

from rhetra.errors import Error

_MODULES = {
    "train": ("torch", "transformers", "safetensors", "onnx", "matplotlib"),
    "plot": ("matplotlib",),
    "web": ("fastapi", "uvicorn", "python_multipart"),
    "parquet": ("pyarrow",),
    "documents": ("pypdfium2", "lxml", "mammoth", "webvtt"),
    "spacy": ("spacy",),
    "langchain": ("langchain_text_splitters",),
    "llamaindex": ("llama_index",),
    "ray": ("ray", "pandas", "pyarrow"),
}


def require_extra(extra: str, feature: str) -> None:
    if missing := [name for name in _MODULES[extra] if find_spec(name) is None]:
        raise Error(
            f"{feature} needs {missing[0]}, from the `{extra}` extra; install it with "
            f'`pip install "rhetra[{extra}]"`, or `pip install ".[{extra}]"` in a clone.'
        )
