#include "playback/sound_card.hpp"

#include "base/diagnostics.hpp"

#include <SDL.h>
#include <fmt/format.h>

#ifndef _WIN32
#include <dlfcn.h>
#endif

namespace segue {
namespace {

#ifdef _WIN32

#define SEGUE_SDL(function) (function)

#else

void* sdlSymbol(const char* name) {
#ifdef __APPLE__
    static void* const library = dlopen("libSDL2-2.0.0.dylib", RTLD_NOW);
#else
    static void* const library = dlopen("libSDL2-2.0.so.0", RTLD_NOW);
#endif
    void* symbol = library != nullptr ? dlsym(library, name) : nullptr;
    if (symbol == nullptr) {
        throw Error({.kind = DiagnosticKind::noSoundDevice,
                     .message = "live playback needs the SDL2 library, which cannot be loaded",
                     .cure = "install it (on Debian: libsdl2-2.0-0)"});
    }
    return symbol;
}

#define SEGUE_SDL(function) reinterpret_cast<decltype(&(function))>(sdlSymbol(#function))

#endif

Error noSoundDevice() {
    return Error(
        {.kind = DiagnosticKind::noSoundDevice,
         .message = fmt::format("no sound device can be opened ({})", SEGUE_SDL(SDL_GetError)()),
         .cure = "connect one, or write a file with `segue render`"});
}

/// ALSA prints a line for each thing that it tries, which would bury our own message.
void silenceAlsa() {
#ifdef __linux__
    using Handler = void (*)(const char*, int, const char*, int, const char*, ...);
    struct Quiet {
        static void ignore(const char*, int, const char*, int, const char*, ...) {}
    };
    void* alsa = dlopen("libasound.so.2", RTLD_NOW);
    if (void* setHandler = alsa != nullptr ? dlsym(alsa, "snd_lib_error_set_handler") : nullptr) {
        reinterpret_cast<int (*)(Handler)>(setHandler)(Quiet::ignore);
    }
#endif
}

} // namespace

SoundCard::SoundCard() : quit_(SEGUE_SDL(SDL_Quit)) {
    // Else SDL takes Ctrl-C for itself.
    SEGUE_SDL(SDL_SetHint)(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SEGUE_SDL(SDL_SetHint)(SDL_HINT_AUDIO_DEVICE_APP_NAME, "Segue");
    SEGUE_SDL(SDL_SetMainReady)();
    silenceAlsa();
    if (SEGUE_SDL(SDL_Init)(SDL_INIT_AUDIO) != 0) {
        throw noSoundDevice();
    }
}

SoundCard::~SoundCard() {
    // This closes the device too, and waits for the callback to return.
    quit_();
}

std::vector<std::string> SoundCard::deviceNames() const {
    std::vector<std::string> names;
    for (int i = 0, count = SEGUE_SDL(SDL_GetNumAudioDevices)(0); i < count; ++i) {
        if (const char* name = SEGUE_SDL(SDL_GetAudioDeviceName)(i, 0)) {
            names.emplace_back(name);
        }
    }
    return names;
}

bool SoundCard::hasDeadline() const {
    return std::string_view(SEGUE_SDL(SDL_GetCurrentAudioDriver)()) != "disk";
}

void SoundCard::start(const std::string& device, SampleRate rate, Callback callback) {
    if (const auto names = deviceNames();
        !device.empty() && std::ranges::count(names, device) == 0) {
        throw Error({.kind = DiagnosticKind::noSoundDevice,
                     .message = fmt::format("there is no sound device \"{}\"", device),
                     .cure = names.empty()
                                 ? "connect one"
                                 : fmt::format("choose \"{}\"", fmt::join(names, "\" or \""))});
    }
    callback_ = std::move(callback);
    SDL_AudioSpec wanted{};
    wanted.freq = rate.hertz;
    wanted.format = AUDIO_F32SYS;
    wanted.channels = 2;
    wanted.samples = static_cast<Uint16>(period.count);
    wanted.userdata = this;
    wanted.callback = [](void* self, Uint8* bytes, int size) {
        static_cast<SoundCard*>(self)->callback_(
            {reinterpret_cast<float*>(bytes), size / sizeof(float)});
    };
    const auto pause = SEGUE_SDL(SDL_PauseAudioDevice);
    const auto opened = SEGUE_SDL(SDL_OpenAudioDevice)(device.empty() ? nullptr : device.c_str(), 0,
                                                       &wanted, nullptr, 0);
    if (opened == 0) {
        throw noSoundDevice();
    }
    pause(opened, 0);
}

} // namespace segue
