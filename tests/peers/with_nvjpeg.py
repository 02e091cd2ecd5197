"""nvJPEG from RGB on the card to 4:2:0 streams on the card, with several frames in flight."""

import ctypes
from concurrent.futures import ThreadPoolExecutor
from ctypes import byref, c_size_t, c_void_p

import cupy
from cuda.pathfinder import DynamicLibNotFoundError, load_nvidia_dynamic_lib
from measure import median_seconds, read_input

LANES = 8
QUALITY = 75
SAMPLING_420 = 2
INTERLEAVED_RGB = 5


class Image(ctypes.Structure):
    _fields_ = (("channel", c_void_p * 4), ("pitch", c_size_t * 4))


try:
    library = ctypes.CDLL(load_nvidia_dynamic_lib("nvjpeg").abs_path)
except DynamicLibNotFoundError as absent:
    raise ModuleNotFoundError("no libnvjpeg") from absent


def call(name, *arguments):
    status = library[f"nvjpeg{name}"](*arguments)
    if status != 0:
        raise RuntimeError(f"nvjpeg{name} returned {status}")


class Lane:
    def __init__(self, frames):
        self.frames = frames
        self.owned_stream = cupy.cuda.Stream(non_blocking=True)
        self.stream = c_void_p(self.owned_stream.ptr)
        self.handle, self.state, self.settings = c_void_p(), c_void_p(), c_void_p()
        call("CreateSimple", byref(self.handle))
        call("EncoderStateCreate", self.handle, byref(self.state), self.stream)
        call("EncoderParamsCreate", self.handle, byref(self.settings), self.stream)
        call("EncoderParamsSetQuality", self.settings, QUALITY, self.stream)
        call("EncoderParamsSetSamplingFactors", self.settings, SAMPLING_420, self.stream)

    def encode(self):
        for frame in self.frames:
            height, width, _ = frame.shape
            image, length = Image(), c_size_t()
            image.channel[0], image.pitch[0] = frame.data.ptr, 3 * width
            encoder = self.handle, self.state
            source = byref(image), INTERLEAVED_RGB, width, height
            call("EncodeImage", *encoder, self.settings, *source, self.stream)
            call("EncodeRetrieveBitstreamDevice", *encoder, None, byref(length), self.stream)


def rate(path):
    frames = cupy.asarray(read_input(path, cupy.uint8))
    lanes = [Lane(list(frames[i::LANES])) for i in range(LANES)]
    cupy.cuda.Device().synchronize()
    with ThreadPoolExecutor(LANES) as pool:
        seconds = median_seconds(
            lambda: list(pool.map(Lane.encode, lanes)), cupy.cuda.Device().synchronize
        )
    return frames.size / 3 / seconds
