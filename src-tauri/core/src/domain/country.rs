//! A country as people write it, and as a bank file must.

use super::search_terms::plain;
use engine::Result;

/// ISO 3166-1 codes, and XK, which banks use for Kosovo.
const CODES: &str = "AD AE AF AG AI AL AM AO AQ AR AS AT AU AW AX AZ BA BB BD BE BF BG BH BI BJ BL BM BN BO \
    BQ BR BS BT BV BW BY BZ CA CC CD CF CG CH CI CK CL CM CN CO CR CU CV CW CX CY CZ DE DJ DK DM DO DZ EC EE EG EH ER \
    ES ET FI FJ FK FM FO FR GA GB GD GE GF GG GH GI GL GM GN GP GQ GR GS GT GU GW GY HK HM HN HR HT HU ID IE IL IM IN \
    IO IQ IR IS IT JE JM JO JP KE KG KH KI KM KN KP KR KW KY KZ LA LB LC LI LK LR LS LT LU LV LY MA MC MD ME MF MG MH \
    MK ML MM MN MO MP MQ MR MS MT MU MV MW MX MY MZ NA NC NE NF NG NI NL NO NP NR NU NZ OM PA PE PF PG PH PK PL PM PN \
    PR PS PT PW PY QA RE RO RS RU RW SA SB SC SD SE SG SH SI SJ SK SL SM SN SO SR SS ST SV SX SY SZ TC TD TF TG TH TJ \
    TK TL TM TN TO TR TT TV TW TZ UA UG UM US UY UZ VA VC VE VG VI VN VU WF WS XK YE YT ZA ZM ZW";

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
    let name = plain(text);
    let is_named = |names: &&str| names.split(' ').any(|known| known.eq_ignore_ascii_case(&name));
    let known = CODES.split(' ').chain(COUNTRIES.split(',')).find(is_named);
    known.map(|names| names[..2].into()).ok_or("must be the country's two letters, such as DE")
}

const ON_ENVELOPES: &str = "AD ANDORRA,AL ALBANIA,AT AUSTRIA,AU AUSTRALIA,BE BELGIUM,BG BULGARIA,BR BRAZIL,CA CANADA,\
    CH SWITZERLAND,CN CHINA,CY CYPRUS,CZ CZECHIA,DE GERMANY,DK DENMARK,EE ESTONIA,ES SPAIN,FI FINLAND,FR FRANCE,\
    GB UNITED KINGDOM,GI GIBRALTAR,GR GREECE,HR CROATIA,HU HUNGARY,IE IRELAND,IN INDIA,IS ICELAND,IT ITALY,JP JAPAN,\
    LI LIECHTENSTEIN,LT LITHUANIA,LU LUXEMBOURG,LV LATVIA,MA MOROCCO,MC MONACO,MD MOLDOVA,ME MONTENEGRO,\
    MK NORTH MACEDONIA,MT MALTA,NL NETHERLANDS,NO NORWAY,NZ NEW ZEALAND,PL POLAND,PT PORTUGAL,RO ROMANIA,RS SERBIA,\
    SE SWEDEN,SI SLOVENIA,SK SLOVAKIA,SM SAN MARINO,TR TÜRKIYE,UA UKRAINE,US UNITED STATES,VA VATICAN CITY,\
    ZA SOUTH AFRICA";

/// The last line of an address abroad. A country that is not listed keeps its code.
pub fn on_an_envelope(code: &str) -> &str {
    ON_ENVELOPES.split(',').find_map(|entry| entry.strip_prefix(code)?.strip_prefix(' ')).unwrap_or(code)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_country_is_known_by_its_code_or_its_name() {
        for (typed, letters) in
            [("de", "DE"), ("Germany", "DE"), ("Österreich", "AT"), ("U.K.", "GB"), ("jp", "JP")]
        {
            assert_eq!(code(typed).unwrap(), letters);
        }
        for unknown in ["ZZ", "Atlantis", "D", "-"] {
            assert!(code(unknown).is_err(), "{unknown}");
        }
    }
}
