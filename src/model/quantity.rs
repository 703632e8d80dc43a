//! Kubernetes quantities (`100m`, `1.5Gi`, `5e9`), exact to a thousandth.

use std::fmt;

/// The API server caps a quantity at the largest 64-bit integer, so sums of thousandths fit an `i128`.
const MAX_MILLI: i128 = i64::MAX as i128 * 1000;
const BINARY: [&str; 7] = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
const DECIMAL: [&str; 8] = ["m", "", "k", "M", "G", "T", "P", "E"];
/// More digits than this cannot change a capped value, except by rounding up.
const SIGNIFICANT_DIGITS: usize = 22;
/// Times `Ei`, only this many fit an `i128`.
const EXBI_DIGITS: usize = 19;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Notation {
    #[default]
    Decimal,
    Binary,
    Exponent,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Quantity {
    milli: i128,
    notation: Notation,
}

impl Quantity {
    pub fn from_milli(milli: i64) -> Self {
        Self { milli: milli.into(), notation: Notation::Decimal }
    }

    pub fn from_units(units: i64) -> Self {
        Self { milli: i128::from(units) * 1000, notation: Notation::Decimal }
    }

    pub fn from_bytes(bytes: i64) -> Self {
        let notation = if bytes % 1024 == 0 && bytes % 1_000_000 != 0 { Notation::Binary } else { Notation::Decimal };
        Self { notation, ..Self::from_units(bytes) }
    }

    /// `None` for anything that the API server would refuse, negative amounts included.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let text = text.strip_prefix('+').unwrap_or(text);
        let (number, suffix) =
            text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        if whole.len() + fraction.len() == 0 || fraction.contains('.') {
            return None;
        }
        let (notation, shift, power) = scale_of(suffix)?;
        let mut digits = whole.bytes().chain(fraction.bytes()).skip_while(|&digit| digit == b'0');
        let most = if suffix == "Ei" { EXBI_DIGITS } else { SIGNIFICANT_DIGITS };
        let kept = digits.by_ref().take(most).fold(0i128, |sum, d| sum * 10 + i128::from(d - b'0'));
        let (dropped, inexact) = digits.fold((0i64, false), |(count, any), d| (count + 1, any || d != b'0'));
        let mantissa = (kept + i128::from(inexact)) << shift;
        let power = power + 3 + dropped - fraction.len() as i64;
        let factor = 10i128.saturating_pow(power.unsigned_abs().min(60) as u32);
        let milli = if power >= 0 { mantissa.saturating_mul(factor) } else { divide_up(mantissa, factor) };
        Some(Self { milli: milli.min(MAX_MILLI), notation })
    }

    pub fn milli(self) -> i64 {
        i64::try_from(self.milli).unwrap_or(i64::MAX)
    }

    /// Whole units, rounded up.
    pub fn units(self) -> i64 {
        i64::try_from(divide_up(self.milli, 1000)).unwrap_or(i64::MAX)
    }

    pub fn is_zero(self) -> bool {
        self.milli == 0
    }

    pub fn is_whole(self) -> bool {
        self.milli % 1000 == 0
    }

    pub fn times(self, count: usize) -> Self {
        (0..usize::BITS)
            .rev()
            .fold(Self::default(), |sum, bit| if count >> bit & 1 == 1 { sum + sum + self } else { sum + sum })
    }

    pub fn saturating_sub(self, other: Self) -> Self {
        Self { milli: (self.milli - other.milli).max(0), ..self }
    }
}

/// The notation, the power of two and the power of ten that a suffix stands for.
fn scale_of(suffix: &str) -> Option<(Notation, usize, i64)> {
    if let Some(step) = DECIMAL.iter().position(|&known| known == suffix) {
        return Some((Notation::Decimal, 0, 3 * step as i64 - 3));
    }
    if let Some(step) = BINARY.iter().position(|&known| known == suffix) {
        return Some((Notation::Binary, 10 * step, 0));
    }
    match suffix {
        "u" => Some((Notation::Decimal, 0, -6)),
        "n" => Some((Notation::Decimal, 0, -9)),
        _ => Some((Notation::Exponent, 0, suffix.strip_prefix(['e', 'E'])?.parse::<i32>().ok()?.into())),
    }
}

fn divide_up(value: i128, divisor: i128) -> i128 {
    value / divisor + i128::from(value % divisor != 0)
}

impl std::ops::Add for Quantity {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let notation = if self.is_zero() { other.notation } else { self.notation };
        Self { milli: (self.milli + other.milli).min(MAX_MILLI), notation }
    }
}

impl PartialEq for Quantity {
    fn eq(&self, other: &Self) -> bool {
        self.milli == other.milli
    }
}

impl Eq for Quantity {}

impl PartialOrd for Quantity {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Quantity {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.milli.cmp(&other.milli)
    }
}

/// The canonical form, as the API server prints it.
impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let reduce = |mut value: i128, base: i128, steps: usize| {
            let mut step = 0;
            while value % base == 0 && step + 1 < steps {
                (value, step) = (value / base, step + 1);
            }
            (value, step)
        };
        if self.is_zero() {
            return f.write_str("0");
        }
        if self.notation == Notation::Binary && self.is_whole() && self.milli >= 1_024_000 {
            let (value, step) = reduce(self.milli / 1000, 1024, BINARY.len());
            return write!(f, "{value}{}", BINARY[step]);
        }
        match reduce(self.milli, 1000, DECIMAL.len()) {
            (value, step) if self.notation == Notation::Exponent && step != 1 => {
                write!(f, "{value}e{}", 3 * step as i32 - 3)
            }
            (value, step) => write!(f, "{value}{}", DECIMAL[step]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Quantity;

    #[test]
    fn prints_the_canonical_form() {
        let cases = [
            ("0.25", "250m"),
            ("1.5Gi", "1536Mi"),
            ("5e9", "5e9"),
            ("2000m", "2"),
            ("1000", "1k"),
            ("0.0001", "1m"),
            ("100n", "1m"),
            (".5", "500m"),
            ("0Gi", "0"),
            ("1e400", "9223372036854775807"),
            ("1e-400", "1e-3"),
            ("99999999999999999999999999999Ei", "9223372036854775807"),
        ];
        for (text, canonical) in cases {
            assert_eq!(Quantity::parse(text).map(|q| q.to_string()).as_deref(), Some(canonical), "{text}");
        }
    }

    #[test]
    fn a_huge_fraction_reads_back_as_it_was_printed() {
        for text in [".9Ei", "7.1Ei", "1000.3Pi", "9999999999999999999999.9Pi"] {
            let quantity = Quantity::parse(text).unwrap();
            assert_eq!(Quantity::parse(&quantity.to_string()), Some(quantity), "{text}");
        }
    }

    #[test]
    fn refuses_what_the_api_server_refuses() {
        for text in ["", "banana", "1GB", "1gi", "1K", "-1", "1.2.3", "Mi", "1e", "1 Gi"] {
            assert!(Quantity::parse(text).is_none(), "{text}");
        }
    }
}
