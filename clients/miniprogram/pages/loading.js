/** Puts what `action` gives into the page's data, and keeps its `loading` and `error` true to what happened. */
async function load(page, action) {
  page.setData({ loading: true, error: "" });
  try {
    page.setData(Object.assign({ loading: false }, await action()));
  } catch (error) {
    page.setData({ loading: false, error: error.message });
  }
}

module.exports = { load };
