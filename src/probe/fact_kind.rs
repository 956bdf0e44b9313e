//! What a field of a profile is, going by its name and the shape of its value.

use strum::{EnumCount, EnumMessage, VariantArray};

use crate::baseline::rules::is_filler;
use crate::language::{is_ideograph, words};
use crate::variants::all_variants;

const NAME_QUALIFIERS: &str = "name fullname username user full first last given family legal real \
    customer passenger contact manager";
const STREETS: &str = "street st road rd avenue ave lane drive row boulevard blvd";
/// Many values of a kind share these, so they point to none.
const COMMON: &str = "card ending street road avenue lane";
/// Fields with words of one line say something of each other.
const FAMILIES: [&str; 2] = [
    "age birthday birthdate birth dob born 年龄 生日",
    "city town zip zipcode postcode postal state province county country airport 城市 国家",
];

/// With the words that give a field this kind. The first that fits stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount, VariantArray, EnumMessage)]
pub enum FactKind {
    Email,
    #[strum(
        message = "phone telephone mobile tel cell fax telefon telefono teléfono telefone téléphone телефон 전화번호 电话 手机 電話"
    )]
    Phone,
    #[strum(message = "timezone zone 时区")]
    TimeZone,
    #[strum(message = "language locale 语言")]
    Language,
    #[strum(message = "country nationality citizenship 国籍 国家")]
    Country,
    #[strum(message = "city town hometown 城市")]
    City,
    #[strum(message = "date birthday birthdate birth dob expiry 生日 日期")]
    Date,
    #[strum(message = "time hours schedule 时间")]
    Time,
    #[strum(message = "payment card wallet 支付")]
    Payment,
    #[strum(message = "id number no code account passport licence license plate zip postcode 号")]
    Identifier,
    #[strum(
        message = "address location street residence adresse direccion dirección endereco endereço indirizzo адрес 주소 地址 住址 住所"
    )]
    Address,
    #[strum(message = "height weight size 身高 体重")]
    Measure,
    #[strum(message = "name fullname username 姓名")]
    Name,
    Other,
}

impl FactKind {
    pub const ALL: [Self; Self::COUNT] = all_variants();

    pub fn of(name: &str, text: &str) -> Self {
        let digits = text.chars().filter(char::is_ascii_digit).count();
        // The innermost part of a name says most: `passport.nationality`, but also `address.home`.
        let named = name.rsplit('.').find_map(|part| {
            let own = words(part);
            let fits = |kind: &Self| match kind {
                Self::Phone => digits >= 5,
                Self::Identifier => digits > 0,
                Self::Name => own
                    .iter()
                    .all(|it| is_among(it, NAME_QUALIFIERS) || it.contains(is_ideograph)),
                _ => true,
            };
            let has = |word: &str| {
                own.iter().any(|it| it == word)
                    || word.contains(is_ideograph) && part.contains(word)
            };
            Self::ALL.into_iter().filter(fits).find(|kind| {
                kind.get_message()
                    .unwrap_or_default()
                    .split_whitespace()
                    .any(has)
            })
        });
        match named {
            _ if text.contains('@') && !text.contains(' ') => Self::Email,
            None if text.starts_with('+') && text.len() < 24 && Self::Phone.shows_in(text) => {
                Self::Phone
            }
            None if Self::Address.shows_in(text) && text.len() < 80 => Self::Address,
            named => named.unwrap_or(Self::Other),
        }
    }

    /// Whether a model could take a field of the `other` kind for a missing one of this kind.
    pub fn is_stood_in_for_by(self, other: Self, text: &str) -> bool {
        use FactKind::{Address, City, Country, Language, TimeZone};
        match (self, other) {
            (Address, City) => !text.contains(|it: char| it.is_ascii_digit()),
            (City, Address) | (Country | TimeZone, Address | City | Country | Language) => true,
            (Self::Date | Self::Identifier | Self::Measure | Self::Other, _) => false,
            _ => self == other,
        }
    }

    /// Whether running text seems to hold a value of this kind.
    pub fn shows_in(self, text: &str) -> bool {
        let has = |list: &str| words(text).iter().any(|it| is_among(it, list));
        match self {
            Self::Email => text.contains('@'),
            Self::Phone => {
                let words =
                    Vec::from_iter(text.split(|it: char| it.is_whitespace() || is_ideograph(it)));
                // The digits of PX4821736 are no phone's.
                let runs = words.split(|it| {
                    it.contains(char::is_alphabetic) || it.contains(':') || is_iso_date(it)
                });
                runs.map(|it| it.concat().matches(|it: char| it.is_ascii_digit()).count())
                    .any(|it| (7..=15).contains(&it))
            }
            Self::Address => text.contains(|it: char| it.is_ascii_digit()) && has(STREETS),
            Self::Payment => has("card paypal wallet cash visa mastercard alipay"),
            _ => false,
        }
    }

    /// The pieces of a value that would give it away, in lower case.
    pub fn telling_pieces(self, text: &str) -> Vec<String> {
        let own = match self {
            Self::Email | Self::Date | Self::Time => "",
            Self::Address => text.split(',').next().unwrap_or(text),
            _ => text,
        };
        let pieces = own
            .split(|it: char| !it.is_alphanumeric())
            .map(str::to_lowercase);
        pieces
            .filter(|it| it.len() >= 3 && !is_filler(it) && !is_among(it, COMMON))
            .collect()
    }
}

/// By their names: an age and a birthday, or a city and a postcode.
pub fn go_together(a: &str, b: &str) -> bool {
    let is_of = |name: &str, family: &str| {
        let has_sign = |sign: &str| sign.contains(is_ideograph) && name.contains(sign);
        words(name).iter().any(|it| is_among(it, family)) || family.split(' ').any(has_sign)
    };
    FAMILIES.iter().any(|it| is_of(a, it) && is_of(b, it))
}

pub fn is_iso_date(text: &str) -> bool {
    text.len() == 10
        && text
            .bytes()
            .zip("0000-00-00".bytes())
            .all(|(it, model)| it == model && it == b'-' || it.is_ascii_digit() && model == b'0')
}

fn is_among(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|it| it == word)
}
