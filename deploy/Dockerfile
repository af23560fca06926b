# Build from the repository's root: docker build -f deploy/Dockerfile .
FROM python:3.12-slim
WORKDIR /source
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt
COPY pyproject.toml README.md ./
COPY speedsite speedsite
COPY games games
COPY static static
RUN pip install --no-cache-dir --no-deps . && useradd --system speed && install -d -o speed /data
USER speed
WORKDIR /data
ENV SPEED_DATA_DIR=/data PYTHONUNBUFFERED=1
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
CMD ["speedsite", "serve", "--host", "0.0.0.0"]
