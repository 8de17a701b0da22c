// On a phone this must be an HTTPS domain that is registered in the mini-program's console.
module.exports = { baseUrl: "http://127.0.0.1:8000" };
