#pragma once

#include "audio_files/audio_files.hpp"
#include "audio_files/difference.hpp"
#include "base/files.hpp"
#include "media/media_store.hpp"
#include "support/folders.hpp"

#include <gmock/gmock.h>

namespace segue::test {

class MediaFixture : public testing::Test {
protected:
    /// Each call makes a new file.
    MediaSource sourceOf(std::string_view bytes, std::string_view extension = ".audio") {
        const std::string name = std::to_string(++files_).append(extension);
        return {name, MediaFile{toUtf8(folder.write(name, bytes))}};
    }

    std::vector<float> read(const MediaSource& source, std::int64_t from, std::int64_t frames) {
        std::vector<float> samples(frames * store.info(source).channels, 99);
        store.reader(source).read({from}, samples);
        return samples;
    }

    std::vector<float> readAll(const MediaSource& source) {
        return read(source, 0, store.info(source).length.count);
    }

    std::string problemOf(const MediaSource& source) {
        const auto& problem = store.info(source).problem;
        return problem ? std::string(nameOf(problem->kind)) + ": " + describe(*problem) : "none";
    }

    ScratchFolder folder;
    MediaStore store;

private:
    int files_ = 0;
};

} // namespace segue::test
