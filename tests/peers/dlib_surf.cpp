// Prints the pixels a second of dlib's SURF on one thread, on the frames that archbench-inputs
// wrote to its standard input. It keeps as many points of each frame as its argument says.
#include <dlib/image_keypoint/surf.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>

int main(int count, char **words) try {
    long frames = 0;
    long height = 0;
    long width = 0;
    if (count != 2 || !(std::cin >> frames >> height >> width).ignore())
        return 1;
    const long points = std::strtol(words[1], nullptr, 10) / frames;
    dlib::array2d<unsigned char> frame(height, width);
    std::chrono::duration<double> spent{0};
    size_t found = 0;
    for (long i = 0; i < frames; i++) {
        if (!std::cin.read(reinterpret_cast<char *>(&frame[0][0]), height * width))
            return 1;
        const auto start = std::chrono::steady_clock::now();
        found += dlib::get_surf_points(frame, points).size();
        spent += std::chrono::steady_clock::now() - start;
    }
    std::fprintf(stderr, "%zu points\n", found);
    std::printf("%g\n", static_cast<double>(frames * height * width) / spent.count());
} catch (const std::exception &trouble) {
    std::fprintf(stderr, "%s\n", trouble.what());
    return 1;
}
