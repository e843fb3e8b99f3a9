"""A program that prints the captured values of each notification, as JSON, after "ready"."""
import ctypes
import json
from ctypes import byref, c_char_p, c_double, c_int64, c_uint, c_uint64, c_void_p

CTL = ctypes.CDLL("liblttng-ctl.so.0")
# By enum lttng_event_field_value_type.
SCALARS = [("unsigned_int", c_uint64), ("signed_int", c_int64), ("unsigned_int", c_uint64),
           ("signed_int", c_int64), ("real", c_double), ("string", c_char_p)]
ENUMS = (2, 3)
BLOB = 7


def pointer(name, *arguments):
    function = getattr(CTL, f"lttng_{name}")
    function.restype = c_void_p
    return c_void_p(function(*arguments))


def fetch(name, kind, *arguments, unavailable=-2):
    """Calls a function that returns a status, and gives its result through its last argument."""
    result = kind()
    status = getattr(CTL, f"lttng_{name}")(*arguments, byref(result))
    assert status in (0, unavailable), f"{name} gave {status}"
    return None if status else result


def decode(value):
    if value is None:
        return None
    kind = CTL.lttng_event_field_value_get_type(value)
    if kind < len(SCALARS):
        name, c_type = SCALARS[kind]
        scalar = fetch(f"event_field_value_{name}_get_value", c_type, value).value
        return {"enum": scalar} if kind in ENUMS else scalar
    if kind == BLOB:
        size = fetch("event_field_value_blob_get_length", c_uint64, value).value
        start = fetch("event_field_value_blob_get_data", c_void_p, value)
        return {"blob": list(ctypes.string_at(start, size))}
    length = fetch("event_field_value_array_get_length", c_uint, value).value
    return [decode(fetch("event_field_value_array_get_element_at_index", c_void_p, value, i))
            for i in range(length)]


def main():
    channel = pointer("notification_channel_create",
                      c_void_p.in_dll(CTL, "lttng_session_daemon_notification_endpoint"))
    triggers = c_void_p()
    CTL.lttng_list_triggers(byref(triggers))
    for i in range(fetch("triggers_get_count", c_uint, triggers).value):
        condition = pointer("trigger_get_const_condition",
                            pointer("triggers_get_at_index", triggers, i))
        assert CTL.lttng_notification_channel_subscribe(channel, condition) == 0
    print('"ready"', flush=True)
    while True:
        notification = fetch("notification_channel_get_next_notification", c_void_p, channel)
        values = fetch("evaluation_event_rule_matches_get_captured_values", c_void_p,
                       pointer("notification_get_evaluation", notification), unavailable=1)
        print(json.dumps(decode(values), default=bytes.decode), flush=True)


if __name__ == "__main__":
    main()
