"""Drives headless Chromium through chromedriver."""
import base64
import contextlib
import http.client
import json
import re
import shutil
import subprocess

TOOLS = ["chromium", "chromedriver"]
# Its sandbox does not start as root, in a chroot or in most containers. It opens only the project's own pages.
FLAGS = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--no-proxy-server", "--window-size=1400,900"]


class Browser:
    def __init__(self):
        with contextlib.ExitStack() as stack:
            driver = stack.enter_context(
                subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True))
            stack.callback(driver.terminate)
            self.port = next(int(found[1]) for line in driver.stdout
                             if (found := re.search(r"successfully on port (\d+)", line)))
            self.session = "/session"
            self.session += "/" + self.command("", {"capabilities": {"alwaysMatch": {
                "acceptInsecureCerts": True, "timeouts": {"script": 60000}, "goog:loggingPrefs": {"browser": "ALL"},
                "goog:chromeOptions": {"binary": shutil.which("chromium"), "args": FLAGS}}}})["sessionId"]
            stack.callback(self.command, "", method="DELETE")
            self.close = stack.pop_all().close

    def command(self, route, body=None, method="POST"):
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        connection.request(method, self.session + route, None if body is None else json.dumps(body))
        response = connection.getresponse()
        value = json.load(response)["value"]
        connection.close()
        assert response.status == 200, value
        return value

    def open(self, url):
        self.command("/url", {"url": url})

    def value_of(self, expression):
        return self.command("/execute/sync", {"script": f"return {expression}", "args": []})

    def until(self, expression):
        """Waits until it is true in the page."""
        try:
            self.command("/execute/async", {"args": [], "script": f"""
                const look = () => ({expression}) ? arguments[0]() : requestAnimationFrame(look);
                look();"""})
        except AssertionError as error:
            raise AssertionError(f"never {expression}, on this page:\n{self.text()}\n{self.errors()}") from error

    def until_it_shows(self, words, within="body"):
        self.until(f"document.querySelector({json.dumps(within)})?.innerText.includes({json.dumps(words)})")

    def text(self, within="body"):
        return self.value_of(f"document.querySelector({json.dumps(within)}).innerText")

    def texts(self, selector):
        return self.value_of(f"[...document.querySelectorAll({json.dumps(selector)})].map(each => each.innerText)")

    def act_on(self, expression, action, body):
        self.until(expression)
        element, = self.value_of(expression).values()
        self.command(f"/element/{element}/{action}", body)

    def click(self, words, within="body"):
        self.act_on(f"[...document.querySelectorAll('{within} :is(a, button, label)')]"
                    f".find(each => [each.firstChild?.textContent, each.ariaLabel].includes({json.dumps(words)}))",
                    "click", {})

    def type_in(self, selector, text):
        self.act_on(f"document.querySelector({json.dumps(selector)})", "value", {"text": text})

    def press(self, key):
        self.command("/actions", {"actions": [{"type": "key", "id": "keys", "actions": [
            {"type": "keyDown", "value": key}, {"type": "keyUp", "value": key}]}]})

    def emulate(self, width, scheme="light"):
        for command, parameters in [
                ("setDeviceMetricsOverride", {"width": width, "height": 850, "deviceScaleFactor": 1, "mobile": False}),
                ("setEmulatedMedia", {"features": [{"name": "prefers-color-scheme", "value": scheme}]})]:
            self.command("/goog/cdp/execute", {"cmd": "Emulation." + command, "params": parameters})

    def open_dashboard(self, url, token, choice=""):
        self.open("about:blank")
        self.open(url.replace("//", f"//anyone:{token}@") + "/dashboard/" + choice)

    def errors(self):
        return [each["message"] for each in self.command("/se/log", {"type": "browser"}) if each["level"] == "SEVERE"]

    def picture(self):
        return base64.b64decode(self.command("/screenshot", method="GET"))
