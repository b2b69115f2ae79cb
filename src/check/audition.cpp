#include "check/audition.hpp"

#include "check/markers.hpp"
#include "check/window/window.hpp"
#include "mixer/mixer.hpp"

#include <algorithm>

namespace segue {

Audition audition(const CheckSource& source, const Seam& seam, const AuditionOptions& options) {
    Audition heard{.rate = seam.recipe.rate};
    heard.begin = std::max(FramePos{}, seam.at - toFrames(options.before, heard.rate));
    heard.seam = FramePos{} + (seam.at - heard.begin);
    const FrameRange range{heard.begin, seam.at + toFrames(options.after, heard.rate)};
    heard.stereo.resize(static_cast<std::size_t>(range.length().count) * 2);

    if (seam.kind == Seam::Kind::marker) {
        readStereo(source, range.begin, heard.stereo);
        heard.labels.push_back({heard.seam, seam.place});
    } else {
        const Timeline timeline = playPastSeam(source.score, source.media, seam, options.after);
        Mixer(timeline, source.media).render(range.begin, heard.stereo);
        for (const Marker& marker : timeline.markers) {
            if (range.contains(marker.at)) {
                heard.labels.push_back({FramePos{} + (marker.at - range.begin), marker.label()});
            }
        }
    }

    return heard;
}

} // namespace segue
