export function toolScreen(page) {
  return {
    page,
    button: (name) => page.getByRole('button', { name, exact: true }),
    region: (name) => page.getByRole('region', { name, exact: true }),
    result: page.getByRole('region', { name: 'Result' }),
  };
}

export async function conversationScreen(page, name) {
  await page.getByRole('option', { name }).click();
  await page.getByRole('heading', { level: 1, name }).waitFor();
  return {
    page,
    rows: page.getByRole('treeitem'),
    chosen: page.getByRole('treeitem', { selected: true }),
    details: page.getByRole('complementary', { name: 'Details' }),
    messages: page.getByRole('region', { name: 'Messages' }),
  };
}

/** What a screen reader says of a field, after its name. */
export const notesOf = (field) =>
  field.evaluate(
    (input) =>
      input.ownerDocument.getElementById(input.getAttribute('aria-describedby')).textContent,
  );
