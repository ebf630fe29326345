//! A country as people write it, and as a bank file must.

use super::record::search_words;

/// The SEPA countries and a few more, by code and then by English and native name.
const COUNTRIES: &str = "AD andorra,AL albania,AT austria osterreich,AU australia,BE belgium belgie belgique,\
    BG bulgaria,CA canada,CH switzerland schweiz suisse svizzera,CY cyprus,CZ czechia czechrepublic,\
    DE germany deutschland,DK denmark danmark,EE estonia eesti,ES spain espana,FI finland suomi,FR france,\
    GB uk unitedkingdom greatbritain,GI gibraltar,GR greece,HR croatia hrvatska,HU hungary,IE ireland,\
    IS iceland,IT italy italia,LI liechtenstein,LT lithuania,LU luxembourg,LV latvia,MC monaco,MD moldova,\
    ME montenegro,MK northmacedonia,MT malta,NL netherlands thenetherlands nederland,NO norway norge,\
    PL poland polska,PT portugal,RO romania,RS serbia,SE sweden sverige,SI slovenia,SK slovakia,SM sanmarino,\
    US usa unitedstates,VA vaticancity";

/// The two capital letters for a code or a common name.
pub fn code(text: &str) -> Result<String, &'static str> {
    let name = search_words(text).concat();
    if name.len() == 2 && name != "uk" && name.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return Ok(name.to_ascii_uppercase());
    }
    let known = COUNTRIES.split(',').find(|names| names.split(' ').any(|known| known == name));
    known.map(|names| names[..2].into()).ok_or("must be the country's two letters, such as DE")
}
