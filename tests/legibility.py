"""Measuring whether a page that is open in a browser can be read, by the contrasts of WCAG 2."""

SMALLEST_TEXT_PX = 11
LEAST_TEXT_CONTRAST = 4.5
LEAST_MARK_CONTRAST = 3

_MEASURE = """() => {
  const channels = (colour) => colour.match(/[\\d.]+/g).map(Number);
  const luminance = (colour) => {
    const [r, g, b] = channels(colour).map((c) => c / 255)
      .map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b;
  };
  const ground = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return channels(colour)[3] === 0 ? ground(element.parentElement) : colour;
  };
  const contrast = (colour, element) => {
    const [dark, light] = [luminance(colour), luminance(ground(element))].sort((a, b) => a - b);
    return (light + 0.05) / (dark + 0.05);
  };
  const hasText = (element) => [...element.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
  const texts = [...document.body.querySelectorAll("*")].filter((e) => hasText(e) && e.checkVisibility())
    .filter((element) => element.tagName !== "style").map((element) => {
      const style = getComputedStyle(element), svg = element.ownerSVGElement;
      return {
        text: element.textContent.slice(0, 40),
        contrast: contrast(svg ? style.fill : style.color, element),
        px: parseFloat(style.fontSize) * (svg ? svg.getScreenCTM().a : 1),
      };
    });
  const marks = [...document.querySelectorAll(".key i")].map((mark) => ({
    text: mark.parentElement.textContent,
    contrast: contrast(getComputedStyle(mark).color, mark.parentElement),
  }));
  const lost = [...document.querySelectorAll(".table")].filter((table) => {
    table.scrollLeft = table.scrollWidth;
    return table.querySelector(".row-name").getBoundingClientRect().left < table.getBoundingClientRect().left - 1;
  });
  return [texts, marks, lost.map((table) => table.textContent.slice(0, 40))];
}"""


def assert_readable(tab):
    """All text is large enough and stands out, as do the charts' colours, and no table scrolls its row names away."""
    texts, marks, tables_that_lose_their_names = tab.evaluate(_MEASURE)
    assert texts
    assert [text for text in texts if text["px"] < SMALLEST_TEXT_PX or text["contrast"] < LEAST_TEXT_CONTRAST] == []
    assert [mark for mark in marks if mark["contrast"] < LEAST_MARK_CONTRAST] == []
    assert tables_that_lose_their_names == []
