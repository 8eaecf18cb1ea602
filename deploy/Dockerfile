FROM python:3.11-slim
COPY . /source
# PyPI's torch for Linux brings gigabytes of CUDA, so the CPU build goes in first.
RUN pip install --no-cache-dir --index-url https://download.pytorch.org/whl/cpu \
        "$(grep ^torch /source/requirements.txt)" \
    && pip install --no-cache-dir /source \
    && useradd --system seren \
    && install -d -o seren -m 700 /data
USER seren
ENV SEREN_DATA_DIR=/data
VOLUME /data
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]
CMD ["seren", "run", "--venue", "--web", "2"]
