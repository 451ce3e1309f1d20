//! The values of number, character and string literals.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NumberValue {
    Integer {
        value: u64,
        is_decimal: bool,
    },
    /// Rounded once: to single precision if the suffix is `f`, else to double.
    Float(f64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberSuffix {
    None,
    Unsigned,
    /// `l`: a `double`, or an integer that has 64 bits from HLSL 202x.
    Long,
    UnsignedLong,
    LongLong,
    UnsignedLongLong,
    Half,
    Float,
    /// `f16`, which needs 16-bit types.
    Float16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberError {
    Malformed,
    TooLarge,
}

/// A number token, taken apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number<'a> {
    pub value: NumberValue,
    pub suffix: NumberSuffix,
    /// The `xxx` of `1.xxx`, or nothing.
    pub swizzle: &'a str,
}

impl<'a> Number<'a> {
    pub fn parse(text: &'a str) -> Result<Number<'a>, NumberError> {
        let is_swizzle = |part: &str| !part.is_empty() && part.bytes().all(|byte| matches!(byte, b'x' | b'r'));
        let (text, swizzle) = text.rsplit_once('.').filter(|(_, part)| is_swizzle(part)).unwrap_or((text, ""));
        let exponent = if is_hexadecimal(text) { b'p' } else { b'e' };
        let is_float = text.bytes().any(|byte| byte == b'.' || byte.to_ascii_lowercase() == exponent);
        let (value, suffix) = if is_float { float(text)? } else { integer(text)? };
        Ok(Number { value, suffix, swizzle })
    }
}

fn is_hexadecimal(text: &str) -> bool {
    matches!(text.as_bytes(), [b'0', b'x' | b'X', ..])
}

/// `0x1.8p-3`.
fn hexadecimal_float(text: &str) -> Option<f64> {
    let (digits, exponent) = text[2..].split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let scale = exponent.parse::<i32>().ok()?.saturating_sub(4 * fraction.len() as i32);
    let mantissa = u128::from_str_radix(&[whole, fraction].concat(), 16).ok()?;
    Some(libm::ldexp(mantissa as f64, scale))
}

fn integer(text: &str) -> Result<(NumberValue, NumberSuffix), NumberError> {
    let (radix, text) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &text[2..]),
        [b'0', b'b' | b'B', ..] => (2, &text[2..]),
        [b'0', b'0'..=b'9', ..] => (8, text),
        _ => (10, text),
    };
    let (digits, suffix) = text.split_at(text.find(|c: char| !c.is_digit(radix)).unwrap_or(text.len()));
    let suffix = match suffix.as_bytes() {
        _ if digits.is_empty() => return Err(NumberError::Malformed),
        [] => NumberSuffix::None,
        [b'u' | b'U'] => NumberSuffix::Unsigned,
        b"l" | b"L" => NumberSuffix::Long,
        b"ll" | b"LL" => NumberSuffix::LongLong,
        [b'u' | b'U', b'l' | b'L'] | [b'l' | b'L', b'u' | b'U'] => NumberSuffix::UnsignedLong,
        [b'u' | b'U', b'l' | b'L', b'l' | b'L'] | [b'l' | b'L', b'l' | b'L', b'u' | b'U'] => {
            NumberSuffix::UnsignedLongLong
        }
        _ => return Err(NumberError::Malformed),
    };
    let value = u64::from_str_radix(digits, radix).map_err(|_| NumberError::TooLarge)?;
    Ok((NumberValue::Integer { value, is_decimal: radix == 10 }, suffix))
}

fn float(text: &str) -> Result<(NumberValue, NumberSuffix), NumberError> {
    let (digits, suffix) = match text.strip_prefix("1.#INF") {
        Some(suffix) => ("inf", suffix),
        None => {
            let exponent = text.find(['p', 'P']).unwrap_or(0);
            text.split_at(text[exponent..].find(['f', 'F', 'h', 'H', 'l', 'L']).map_or(text.len(), |at| exponent + at))
        }
    };
    let suffix = match suffix {
        "" => NumberSuffix::None,
        "f" | "F" | "f32" | "F32" => NumberSuffix::Float,
        "h" | "H" => NumberSuffix::Half,
        "f16" | "F16" => NumberSuffix::Float16,
        "l" | "L" | "f64" | "F64" => NumberSuffix::Long,
        _ => return Err(NumberError::Malformed),
    };
    let value = match suffix {
        _ if is_hexadecimal(digits) => hexadecimal_float(digits),
        NumberSuffix::Float => digits.parse::<f32>().ok().map(f64::from),
        _ => digits.parse().ok(),
    };
    Ok((NumberValue::Float(value.ok_or(NumberError::Malformed)?), suffix))
}

/// Appends what a string or character token stands for: its text without quotes, with escapes replaced.
pub fn string_value(spelling: &str, value: &mut String) {
    let start = spelling.find(['"', '\'']).map_or(0, |quote| quote + 1);
    let mut rest = spelling.get(start..spelling.len() - 1).unwrap_or_default().chars().peekable();
    while let Some(next) = rest.next() {
        if next != '\\' {
            value.push(next);
            continue;
        }
        let is_hex = rest.next_if_eq(&'x').is_some();
        let (radix, most) = if is_hex { (16, 2) } else { (8, 3) };
        let digits = std::iter::from_fn(|| rest.next_if(|c| c.is_digit(radix))?.to_digit(radix));
        let code = digits.take(most).reduce(|code, digit| code * radix + digit);
        value.extend(code.and_then(char::from_u32).or_else(|| rest.next().map(escaped)));
    }
}

fn escaped(letter: char) -> char {
    match letter {
        'n' => '\n',
        't' => '\t',
        'r' => '\r',
        'a' => '\x07',
        'b' => '\x08',
        'f' => '\x0c',
        'v' => '\x0b',
        other => other,
    }
}

/// The value of a character token, if it holds one character.
pub fn character_value(spelling: &str) -> Option<u32> {
    let mut text = String::new();
    string_value(spelling, &mut text);
    text.parse::<char>().ok().map(u32::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parts(text: &str) -> (NumberValue, NumberSuffix, &str) {
        let number = Number::parse(text).unwrap();
        (number.value, number.suffix, number.swizzle)
    }

    #[test]
    fn integers_have_a_radix_and_a_suffix() {
        let integer = |value, is_decimal| NumberValue::Integer { value, is_decimal };
        assert_eq!(parts("0x1Eu"), (integer(30, false), NumberSuffix::Unsigned, ""));
        assert_eq!(parts("017"), (integer(15, false), NumberSuffix::None, ""));
        assert_eq!(parts("5llu"), (integer(5, true), NumberSuffix::UnsignedLongLong, ""));
        assert_eq!(parts("1.xxx"), (integer(1, true), NumberSuffix::None, "xxx"));
        assert_eq!(Number::parse("09"), Err(NumberError::Malformed));
        assert_eq!(Number::parse("99999999999999999999"), Err(NumberError::TooLarge));
    }

    #[test]
    fn floats_are_rounded_once() {
        assert_eq!(parts("0.1f.rr"), (NumberValue::Float(0.1f32.into()), NumberSuffix::Float, "rr"));
        assert_eq!(parts("0x1.fp-1f"), (NumberValue::Float(0.96875), NumberSuffix::Float, ""));
        assert_eq!(parts("1e2"), (NumberValue::Float(100.0), NumberSuffix::None, ""));
        assert_eq!(parts("1.#INF"), (NumberValue::Float(f64::INFINITY), NumberSuffix::None, ""));
    }

    #[test]
    fn escapes_are_replaced() {
        let mut text = String::new();
        string_value(r#""a\n\x41\101\"""#, &mut text);
        assert_eq!(text, "a\nAA\"");
        assert_eq!(character_value(r"'\0'"), Some(0));
    }
}
