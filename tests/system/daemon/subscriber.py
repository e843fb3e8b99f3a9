"""Prints the captured values of each notification, as JSON, through Debian's liblttng-ctl."""
import ctypes
import json
from ctypes import byref, c_char_p, c_double, c_int64, c_uint, c_uint64, c_void_p

CTL = ctypes.CDLL("liblttng-ctl.so.0")
UNSIGNED, SIGNED, UNSIGNED_ENUM, SIGNED_ENUM, REAL, STRING, ARRAY = range(7)


def pointer(name, *arguments):
    function = getattr(CTL, f"lttng_{name}")
    function.restype = c_void_p
    return c_void_p(function(*arguments))


def fetch(kind, name, *arguments):
    """Calls a function whose last parameter receives its result. None if it fails."""
    result = kind()
    return None if getattr(CTL, f"lttng_{name}")(*arguments, byref(result)) else result


def decode(value):
    if value is None:
        return None
    kind = CTL.lttng_event_field_value_get_type(value)
    if kind == ARRAY:
        count = fetch(c_uint, "event_field_value_array_get_length", value).value
        return [decode(fetch(c_void_p, "event_field_value_array_get_element_at_index", value, i))
                for i in range(count)]
    if kind == STRING:
        return fetch(c_char_p, "event_field_value_string_get_value", value).value.decode()
    if kind == REAL:
        return fetch(c_double, "event_field_value_real_get_value", value).value
    if kind in (SIGNED, SIGNED_ENUM):
        return fetch(c_int64, "event_field_value_signed_int_get_value", value).value
    return fetch(c_uint64, "event_field_value_unsigned_int_get_value", value).value


def main():
    channel = pointer("notification_channel_create",
                      c_void_p.in_dll(CTL, "lttng_session_daemon_notification_endpoint"))
    triggers = c_void_p()
    CTL.lttng_list_triggers(byref(triggers))
    for i in range(fetch(c_uint, "triggers_get_count", triggers).value):
        condition = pointer("trigger_get_const_condition",
                            pointer("triggers_get_at_index", triggers, i))
        assert CTL.lttng_notification_channel_subscribe(channel, condition) == 0
    print('"ready"', flush=True)
    while notification := fetch(c_void_p, "notification_channel_get_next_notification", channel):
        evaluation = pointer("notification_get_evaluation", notification)
        values = fetch(c_void_p, "evaluation_event_rule_matches_get_captured_values", evaluation)
        print(json.dumps(decode(values)), flush=True)


if __name__ == "__main__":
    main()
