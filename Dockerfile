# The "base" flavour has no cuDNN of its own to clash with the one in torch's wheel.
ARG BASE_IMAGE=nvidia/cuda:12.6.3-base-ubuntu24.04
FROM ${BASE_IMAGE}

# Only torch's CUDA 12.6 builds still have kernels for Pascal, which TIRA's GTX 1080 needs.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cu126
ARG TORCH=torch==2.13.0

RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
    ca-certificates python3 python3-venv \
 && rm -rf /var/lib/apt/lists/* \
 && python3 -m venv /opt/venv \
 && /opt/venv/bin/pip install --no-cache-dir --upgrade pip
ENV PATH=/app:/opt/venv/bin:$PATH
# NVIDIA's runtime would refuse to start the container on a driver older than the base image asks
# for. The CPU can answer.
ENV NVIDIA_DISABLE_REQUIRE=1
# transformers would otherwise be free to swap layers for kernels that it downloads from the hub.
ENV USE_HUB_KERNELS=0
WORKDIR /app

COPY requirements.txt container/check_torch.py ./
RUN pip install --no-cache-dir --index-url "$TORCH_INDEX" "$TORCH" \
 && python3 check_torch.py \
 && grep -v '^torch==' requirements.txt > rest.txt \
 && pip install --no-cache-dir -r rest.txt \
 && rm rest.txt check_torch.py

COPY LICENSE README.md pyproject.toml ./
COPY container/entry.py predict.py
COPY pan_eval pan_eval
COPY model model
# A model folder in the build context, which becomes the default of predict.py's --model.
ARG MODEL=container/no-model
COPY ${MODEL} baked-model
RUN if [ "$MODEL" = container/no-model ]; then rm -r baked-model; fi

ENV HF_HOME=/opt/huggingface STYLESEAM_CACHE=/opt/styleseam
COPY container/warm_up.py ./
RUN pip install --no-cache-dir --no-deps -e . \
 && python3 warm_up.py \
 && rm warm_up.py \
 && python3 -m compileall -q model pan_eval \
 && chmod a+x predict.py \
 && mkdir -p "$HF_HOME" "$STYLESEAM_CACHE" \
 && chmod -R a+rX /app "$HF_HOME" "$STYLESEAM_CACHE"

# torch asks for the user's name, and an arbitrary user id has none.
ENV HF_HUB_OFFLINE=1 USER=styleseam HOME=/tmp
ENTRYPOINT []
CMD ["predict.py"]
