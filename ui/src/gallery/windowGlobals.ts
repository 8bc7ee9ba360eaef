// Sets the globals that the app sets in its webviews. It runs before each page's own script.
const language = new URLSearchParams(location.search).get("language") ?? "en";
Object.assign(window, { language, roundedCorners: true });
