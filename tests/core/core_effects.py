"""A client that keeps a view up to date from effects alone, as docs/interface.md describes them."""

import copy

CELLS = [
    f"{row}{place + 1}"
    for index, row in enumerate("abcdefghi")
    for place in range(9 - abs(index - 4))
]


def applied(view, effects):
    view = copy.deepcopy(view)
    for effect in effects:
        if effect["type"] == "status":
            view.update({key: value for key, value in effect.items() if key != "type"})
    {"ducks": _ducks, "seeds": _seeds, "flockers": _flockers}[view["game"]](view, effects)
    return view


def _ducks(view, effects):
    for effect in effects:
        match effect:
            case {"type": "breadcrumb", "cell": cell}:
                view["breadcrumb"] = cell
            case {"type": "place", "seat": seat, "cell": cell}:
                view["ducks"][seat].append(cell)
            case {"type": "slide", "seat": seat, "from": start, "to": end}:
                assert not any(end in ducks for ducks in view["ducks"])
                view["ducks"][seat][view["ducks"][seat].index(start)] = end
    view["ducks"] = [sorted(ducks, key=CELLS.index) for ducks in view["ducks"]]


def _seeds(view, effects):
    for effect in effects:
        seed = view["seeds"][effect.get("seat", 0)]
        match effect:
            case {"type": "pick", "orientation": orientation}:
                seed["pick"] = orientation
            case {"type": "fly", "orientation": orientation, "from": start, "to": end}:
                assert start.items() <= seed.items()
                seed.update(
                    end or {"row": None, "column": None}, orientation=orientation, pick=None
                )
            case {"type": "settle", "status": status}:
                seed["status"] = status


def _flockers(view, effects):
    for effect in effects:
        match effect:
            case {"type": "fly", "seat": seat, "from": start, "to": end, "lands": lands}:
                assert view["flocks"][seat]["token"] == start == end - len(lands)
                view["flocks"][seat]["token"] = end
            case {"type": "bust", "seat": seat}:
                view["flocks"][seat]["bust"] = True
            case {"type": "terrain", "terrain": card, "from": start, "to": end}:
                if start == "display":
                    view["terrain_display"].remove(card)
                view["path" if end == "path" else "terrain_display"].append(card)
    cards = [effect for effect in effects if effect["type"] == "card"]
    for effect in cards:
        _lift(view, effect["card"], effect["from"])
    for effect in cards:
        _put(view, effect["card"], effect["to"], public=effect["from"]["zone"] == "display")
    for pile in ("terrain_display", "display", "discard", "unplaced"):
        view[pile].sort()
    for flock in view["flocks"]:
        for branch in (flock["left"], flock["right"]):
            while branch and branch[-1] is None and view["phase"] != "decoy":
                branch.pop()


def _lift(view, card, place):
    flock = view["flocks"][place.get("seat", 0)]
    match place:
        case {"zone": "hand"}:
            flock["hand_size"] -= 1
            flock.update({key: [c for c in flock[key] if c != card] for key in ("hand", "public")})
        case {"zone": "flock", "branch": "lead"}:
            assert flock["lead"] == card
            flock["lead"] = None
        case {"zone": "flock", "branch": branch, "index": index}:
            assert flock[branch][index] == card
            flock[branch][index] = None
        case {"zone": zone} if zone != "deck":
            view[zone].remove(card)


def _put(view, card, place, public):
    flock = view["flocks"][place.get("seat", 0)]
    match place:
        case {"zone": "hand"}:
            flock["hand_size"] += 1
            for key in ["hand"] * (card is not None) + ["public"] * public:
                flock[key] = sorted([*flock[key], card])
        case {"zone": "flock", "branch": "lead"}:
            flock["lead"] = card
        case {"zone": "flock", "branch": branch, "index": index}:
            flock[branch] += [None] * (index + 1 - len(flock[branch]))
            flock[branch][index] = card
        case {"zone": zone} if zone != "deck":
            view[zone].append(card)
