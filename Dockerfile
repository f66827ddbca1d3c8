FROM python:3.11-slim AS build
RUN apt-get update && apt-get install -y --no-install-recommends libatomic1
WORKDIR /source
COPY requirements.txt .
RUN python -m venv /opt/scansion && /opt/scansion/bin/pip install --no-cache-dir --requirement requirements.txt
COPY . .
RUN /opt/scansion/bin/pip install --no-cache-dir --no-deps --no-build-isolation .

FROM python:3.11-slim
RUN apt-get update && apt-get install -y --no-install-recommends tesseract-ocr tesseract-ocr-eng \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home scansion && install --directory --owner scansion /data
COPY --from=build /opt/scansion /opt/scansion
ENV PATH=/opt/scansion/bin:$PATH SCANSION_DATA=/data HF_HOME=/data/hub
USER scansion
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["scansion"]
CMD ["serve", "--host", "0.0.0.0"]
