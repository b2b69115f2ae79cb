#include "media/midi_file.hpp"

#include "base/limits.hpp"
#include "media/formats/bytes.hpp"

#include <fmt/format.h>

#include <bit>
#include <map>
#include <utility>

namespace segue {
namespace {

Error damagedMidi(const std::string& file, std::string_view what) {
    return Error({.kind = DiagnosticKind::damagedMedia,
                  .message = fmt::format("is not a valid MIDI file: {}", what),
                  .file = file,
                  .cure = "export it again as a Standard MIDI File"});
}

struct MidiEvent {
    enum class Type { noteOn, noteOff, pedalDown, pedalUp, allNotesOff, controlChange };

    std::int64_t tick = 0;
    Type type = Type::noteOn;
    int channel = 0;
    int key = 0;
    int velocity = 0;
};

/// Gathers what matters of any number of tracks.
class MidiTracks {
public:
    explicit MidiTracks(std::string file) : file_(std::move(file)) {}

    void read(std::string_view track) {
        rest_ = track;
        std::int64_t tick = 0;
        unsigned running = 0;
        while (!rest_.empty()) {
            tick += variableNumber();
            lastTick = std::max(lastTick, tick);
            const unsigned status = bytes::at(rest_, 0) >= 0x80 ? byte() : running;
            if (status == 0xFF) {
                const unsigned type = byte();
                const std::string_view data = take(variableNumber());
                if (type == 0x2F) {
                    return;
                }
                if (type == 0x51) {
                    noteTempo(tick, bytes::big<std::uint32_t>(data, 0) >> 8U);
                }
            } else if (status == 0xF0 || status == 0xF7) {
                take(variableNumber());
            } else if (status >= 0x80 && status < 0xF0) {
                running = status;
                readChannelMessage(tick, status);
            } else {
                throw damagedMidi(file_, "an event has no valid status byte");
            }
        }
    }

    std::vector<MidiEvent> events;
    std::int64_t lastTick = 0;
    std::optional<double> firstTempo;

private:
    std::string_view take(std::size_t size) {
        if (size > rest_.size()) {
            throw damagedMidi(file_, "a track ends in the middle of an event");
        }
        const std::string_view taken = rest_.substr(0, size);
        rest_.remove_prefix(size);
        return taken;
    }

    unsigned byte() { return bytes::at(take(1), 0); }

    std::uint32_t variableNumber() {
        std::uint32_t value = 0;
        for (int i = 0; i < 4; ++i) {
            const unsigned next = byte();
            value = value << 7U | (next & 0x7FU);
            if (next < 0x80) {
                return value;
            }
        }
        throw damagedMidi(file_, "a number is longer than four bytes");
    }

    void noteTempo(std::int64_t tick, std::uint32_t microsecondsPerQuarter) {
        if (microsecondsPerQuarter > 0 && (!firstTempo || tick < tempoTick_)) {
            firstTempo = 60e6 / microsecondsPerQuarter;
            tempoTick_ = tick;
        }
    }

    void readChannelMessage(std::int64_t tick, unsigned status) {
        using enum MidiEvent::Type;
        const unsigned kind = status & 0xF0U;
        const auto first = static_cast<int>(byte() & 0x7FU);
        const auto second = kind == 0xC0 || kind == 0xD0 ? 0 : static_cast<int>(byte() & 0x7FU);
        const auto add = [&](MidiEvent::Type type) {
            events.push_back({tick, type, static_cast<int>(status & 0x0FU), first, second});
        };
        if (kind == 0x80 || kind == 0x90) {
            add(kind == 0x90 && second > 0 ? noteOn : noteOff);
        } else if (kind == 0xB0 && first == 64) {
            add(second >= 64 ? pedalDown : pedalUp);
        } else if (kind == 0xB0 && (first == 120 || first == 123)) {
            add(allNotesOff);
        } else if (kind == 0xB0) {
            add(controlChange);
        }
        if (events.size() > 2 * limits::voicesPerRender) {
            throw Error({.kind = DiagnosticKind::limit,
                         .message = fmt::format("has more notes than the limit of {}",
                                                limits::voicesPerRender),
                         .file = file_,
                         .cure = "split it into shorter files"});
        }
    }

    std::string file_;
    std::string_view rest_;
    std::int64_t tempoTick_ = 0;
};

/// Pairs the note-ons of one channel with what ends them.
class MidiKeyboard {
public:
    void play(const MidiEvent& event, double beats, std::vector<MidiNote>& notes) {
        switch (event.type) {
        case MidiEvent::Type::noteOn:
            down_.emplace(event.key, notes.size());
            notes.push_back({beats, beats, event.channel, event.key, event.velocity});
            break;
        case MidiEvent::Type::noteOff:
            // Of two notes on one key, the older ends first.
            if (const auto note = down_.lower_bound(event.key);
                note != down_.end() && note->first == event.key) {
                released_.push_back(note->second);
                down_.erase(note);
            }
            break;
        case MidiEvent::Type::allNotesOff:
            for (const auto& [key, note] : std::exchange(down_, {})) {
                released_.push_back(note);
            }
            break;
        case MidiEvent::Type::pedalDown:
        case MidiEvent::Type::pedalUp:
            pedal_ = event.type == MidiEvent::Type::pedalDown;
            break;
        case MidiEvent::Type::controlChange:
            break;
        }
        for (; !pedal_ && !released_.empty(); released_.pop_back()) {
            notes[released_.back()].endBeats = beats;
        }
    }

private:
    /// Positions among the notes: by key for those held by a finger, then those held by the pedal.
    std::multimap<int, std::size_t> down_;
    std::vector<std::size_t> released_;
    bool pedal_ = false;
};

MidiInfo notesOf(MidiTracks& tracks, double ticksPerQuarter, double tempo) {
    MidiInfo info{.lengthBeats = static_cast<double>(tracks.lastTick) / ticksPerQuarter,
                  .tempo = tempo};
    std::ranges::stable_sort(tracks.events, {}, &MidiEvent::tick);
    std::array<MidiKeyboard, 16> keyboards;
    for (const MidiEvent& event : tracks.events) {
        const double beats = static_cast<double>(event.tick) / ticksPerQuarter;
        keyboards[event.channel].play(event, beats, info.notes);
        if (event.type == MidiEvent::Type::controlChange) {
            info.controlChanges.push_back({beats, event.channel, event.key, event.velocity});
        }
    }
    for (MidiKeyboard& keyboard : keyboards) {
        keyboard.play({.type = MidiEvent::Type::allNotesOff}, info.lengthBeats, info.notes);
        keyboard.play({.type = MidiEvent::Type::pedalUp}, info.lengthBeats, info.notes);
    }
    return info;
}

double ticksPerQuarter(std::uint16_t division, double tempo, const std::string& file) {
    double ticks = division;
    // With its top bit set, it is minus the SMPTE frame rate, then the ticks in a frame.
    if (division >= 0x8000) {
        const int frames = 256 - (division >> 8U);
        ticks = (frames == 29 ? 29.97 : frames) * (division & 0xFFU) * 60 / tempo;
    }
    if (ticks <= 0) {
        throw damagedMidi(file, "its time division is 0");
    }
    return ticks;
}

} // namespace

MidiInfo parseMidiFile(std::string_view bytes, const std::string& file) {
    // An RMID file is the same behind a RIFF header.
    const std::size_t start = bytes.substr(0, 24).find("MThd");
    if (start == std::string_view::npos) {
        throw damagedMidi(file, "it does not start with MThd");
    }
    bytes.remove_prefix(start);
    const auto division = bytes::big<std::uint16_t>(bytes, 12);
    MidiTracks tracks(file);
    for (int left = bytes::big<std::uint16_t>(bytes, 10); left > 0;) {
        const std::size_t size = bytes::big<std::uint32_t>(bytes, 4);
        if (bytes.size() < 8 || size > bytes.size() - 8) {
            throw damagedMidi(file, "it ends before its last track does");
        }
        if (bytes.starts_with("MTrk")) {
            tracks.read(bytes.substr(8, size));
            --left;
        }
        bytes.remove_prefix(8 + size);
    }
    const double tempo = tracks.firstTempo.value_or(120);
    return notesOf(tracks, ticksPerQuarter(division, tempo, file), tempo);
}

MidiInfo parseBankMidi(std::string_view bytes, const std::string& file) {
    const double tempo = std::bit_cast<float>(bytes::little<std::uint32_t>(bytes, 2));
    if (std::isnan(tempo) || tempo < 1 || tempo > 10'000) {
        throw damagedMidi(file, "its tempo is out of range");
    }
    MidiTracks tracks(file);
    tracks.read(bytes::slice(bytes, 6));
    return notesOf(tracks, ticksPerQuarter(bytes::big<std::uint16_t>(bytes, 0), tempo, file),
                   tempo);
}

} // namespace segue
