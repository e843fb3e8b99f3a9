"""Random printf formats with arguments to match, as C source."""
INTEGER_TYPES = {"": "int", "hh": "int", "h": "int", "l": "long", "ll": "long long",
                 "q": "long long", "j": "intmax_t", "z": "ssize_t", "t": "ptrdiff_t"}
WORDS = ["", " ", "fd ", "x=", " took: ", "%%", "é ", "0x", "[", '\\"', "\\\\", "\\t"]


def _integer(generator):
    bits = generator.choice([0, 3, 8, 16, 31, 32, 63, 64])
    return f"{generator.choice([generator.getrandbits(bits), 2**bits - 1, 2**bits // 2])}ULL"


def _real(generator, is_long):
    sign = generator.choice(["", "-"])
    digits, exponent = (60, generator.choice([8, 70, 16380])) if is_long else \
        (52, generator.choice([8, 70, 1020]))
    exact = (f"0x1.{generator.getrandbits(digits):x}p{generator.randint(-exponent, exponent)}"
             + "L" * is_long)
    tiny = "LDBL_TRUE_MIN * 77" if is_long else "DBL_TRUE_MIN * 77"
    return sign + generator.choice([exact] * 5 + ["0.0", "2.5", "INFINITY", "NAN", tiny])


def _text(generator, prefix):
    length = generator.choice([0, 1, 5, 12, 500])
    text = "".join(generator.choices("ab %é€😀", k=length))
    return generator.choice([f'{prefix}"{text}"'] * 7 + ["NULL"])


def _value(generator):
    """(length and letter, the argument or None)"""
    letter = generator.choice("ddiuoxXeEfFgGaAcsssspm")
    if letter in "diuoxX":
        length = generator.choice(list(INTEGER_TYPES))
        return length + letter, f"({INTEGER_TYPES[length]}){_integer(generator)}"
    if letter in "eEfFgGaA":
        length = generator.choice(["", "", "l", "L"])
        kind = "long double" if length == "L" else "double"
        return length + letter, f"({kind})({_real(generator, length == 'L')})"
    wide = generator.choice(["", "", "l"])
    if letter == "c":
        return wide + "c", str(generator.choice([0x20ac if wide else 0, 65, 126, 10]))
    if letter == "s":
        return wide + "s", _text(generator, wide.upper())
    return letter, f"(void *){_integer(generator)}" if letter == "p" else None


def _conversion(generator, arguments, numbered):
    """Adds to `arguments`. {N} stands where argument N's number may go."""
    def take(argument):
        arguments.append(argument)
        return f"{{{len(arguments) - 1}}}"

    def amount(least):
        kind = generator.randrange(3)
        number = generator.randint(least if kind == 2 else 1, 24)
        return ["", str(number)][kind] if kind < 2 else "*" + take(str(number))

    flags = "".join(generator.sample("-+ #0", generator.choice([0, 0, 1, 2, 3])))
    # With numbered arguments, glibc 2.36 pads with zeros on the right of a negative width.
    width = amount(0 if numbered and "0" in flags else -24)
    precision = generator.choice([".", ".0", None, None, "", "", ""])
    precision = "." + amount(-3) if precision is None else precision
    ending, argument = _value(generator)
    return "%" + (take(argument) if argument else "") + flags + width + precision + ending


def call(generator):
    """The format and its arguments, joined by commas."""
    arguments = []
    numbered = generator.random() < 0.2
    count = generator.choice([0, 1, 2, 3, 4, 5, 20])
    text = "".join(generator.choice(WORDS) + _conversion(generator, arguments, numbered)
                   for _ in range(count)) + generator.choice(WORDS)
    order = list(range(len(arguments)))
    if numbered:
        generator.shuffle(order)
        text = text.replace("q", "ll")  # glibc 2.36 takes a numbered %qd for an int
    text = text.format(*(f"{order.index(i) + 1}$" * numbered for i in range(len(arguments))))
    return ", ".join([f'"{text}"', *(arguments[i] for i in order)])
