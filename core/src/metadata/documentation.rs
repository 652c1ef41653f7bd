//! The XML documentation that lies beside an assembly.

use memchr::memmem;

use crate::base::dedent;

/// What stands inside the `member` element for an id such as `M:System.String.Trim`. The files run to megabytes, so
/// the element is searched for and nothing is parsed.
pub fn documentation(xml: &str, id: &str) -> Option<String> {
    let escaped = id.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let attribute = format!("name=\"{escaped}\"");
    let start = memmem::find_iter(xml.as_bytes(), &attribute).find(|at| xml[..*at].trim_end().ends_with("<member"))?;
    let (rest_of_tag, content) = xml[start + attribute.len()..].split_once('>')?;
    let content = if rest_of_tag.ends_with('/') { "" } else { content.split_once("</member>")?.0 };
    Some(dedent(content))
}
