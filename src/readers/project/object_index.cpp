#include "readers/project/object_index.hpp"

#include "base/limits.hpp"
#include "score/music.hpp"

#include <fmt/format.h>

#include <bit>
#include <utility>

namespace segue::project {
namespace {

/// The game and the Score know these by their names alone.
bool needsOwnName(Kind kind) {
    return kind == Kind::bus || kind == Kind::event || kind == Kind::switchGroup ||
           kind == Kind::stateGroup || kind == Kind::gameParameter || kind == Kind::trigger;
}

Diagnostic duplicateWarning(const Object& object, const Object& first) {
    return {.severity = Severity::warning,
            .kind = DiagnosticKind::duplicateId,
            .message = fmt::format("has the same {} as {} in {}, so it is left out",
                                   object.key == first.key ? "GUID" : "name", first.path(),
                                   first.unit->file),
            .file = object.unit->file,
            .object = object.path(),
            .cure = "let a sync finish, or open the project in Wwise and keep one of the two"};
}

} // namespace

ObjectTable::ObjectTable(std::size_t expected) : slots_(std::bit_ceil(2 * expected + 2)) {}

const Object* ObjectTable::add(GuidKey key, const Object& object) {
    Slot& slot = slots_[slotOf(key)];
    if (slot.object != nullptr) {
        return slot.object;
    }
    slot = {key, &object};
    if (2 * ++count_ > slots_.size()) {
        for (const Slot& moved : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
            if (moved.object != nullptr) {
                slots_[slotOf(moved.key)] = moved;
            }
        }
    }
    return nullptr;
}

std::size_t ObjectTable::slotOf(GuidKey key) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t at = key & mask;
    while (slots_[at].object != nullptr && slots_[at].key != key) {
        at = (at + 1) & mask;
    }
    return at;
}

const Object* ObjectIndex::claimId(const Object& object) {
    const Kind kind = isNode(object.kind) ? Kind::sound : object.kind;
    return byId_.add(RandomStream(static_cast<std::uint64_t>(kind), object.id).next(), object);
}

bool ObjectIndex::add(WorkUnit& unit, std::vector<Diagnostic>& warnings) {
    count_ += unit.objects.size();
    if (count_ > limits::objects) {
        throw Error({.kind = DiagnosticKind::limit,
                     .message = fmt::format("takes the project past the limit of {} objects",
                                            limits::objects),
                     .file = unit.file,
                     .cure = "check that it is the right file"});
    }
    bool clashed = false;
    for (Object& object : unit.objects) {
        const Object* first = byGuid_.add(object.key, object);
        if (first == nullptr && object.included && needsOwnName(object.kind)) {
            first = claimId(object);
        }
        if (first != nullptr && object.kind != Kind::playlistItem) {
            // What only this one has below it then goes to the first.
            object.id = first->id;
            object.duplicate = true;
            clashed = true;
            if ((object.parent == nullptr || !object.parent->duplicate)) {
                warnings.push_back(duplicateWarning(object, *first));
            }
        }
        while (isNode(object.kind) && !object.duplicate &&
               (object.id == nothing || object.id == anyObject || claimId(object) != nullptr)) {
            object.id = static_cast<ShortId>(spareIds_.next());
            clashed = true;
        }
    }
    return clashed;
}

} // namespace segue::project
