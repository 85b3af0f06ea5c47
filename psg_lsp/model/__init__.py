import os

# ONNX Runtime would report its use to Microsoft. Only this stops it in time (its Privacy.md).
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
